package io.braid.codegen;

import static java.util.Objects.requireNonNull;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.JavaFile;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeSpec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;

/** Writes the types that {@link Template} asks for. */
@SupportedAnnotationTypes("io.braid.codegen.Template")
public final class TemplateProcessor extends AbstractProcessor {
    @Override
    public SourceVersion getSupportedSourceVersion() {
        return SourceVersion.latestSupported();
    }

    @Override
    public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
        for (TypeElement base : ElementFilter.typesIn(round.getElementsAnnotatedWith(Template.class))) {
            try {
                JavaFile.builder(
                                ClassName.get(base).packageName(),
                                subtype(base, requireNonNull(base.getAnnotation(Template.class))))
                        .build()
                        .writeTo(processingEnv.getFiler());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return false;
    }

    private TypeSpec subtype(TypeElement base, Template template) {
        boolean isInterface = base.getKind().isInterface();
        TypeSpec.Builder type = isInterface
                ? TypeSpec.interfaceBuilder(template.name())
                        .addSuperinterface(base.asType())
                        .addModifiers(Modifier.PUBLIC)
                : TypeSpec.classBuilder(template.name())
                        .superclass(base.asType())
                        .addModifiers(Modifier.ABSTRACT);
        List<String> declared = methods(base).stream().map(this::signature).toList();
        for (ExecutableElement method :
                methods(requireNonNull(processingEnv.getElementUtils().getTypeElement(template.of())))) {
            Stream.of(template.rules())
                    .filter(rule -> signature(method).matches(rule.methods()) && !declared.contains(signature(method)))
                    .findFirst()
                    .ifPresent(rule -> type.addMethod(implement(method, rule.body(), isInterface)));
        }
        return type.addOriginatingElement(base)
                .addAnnotation(ForwardingProcessor.NULL_UNMARKED)
                .build();
    }

    private MethodSpec implement(ExecutableElement method, String template, boolean isDefault) {
        List<String> parameters = method.getParameters().stream()
                .map(parameter -> parameter.getSimpleName().toString())
                .toList();
        String body = template.replace("{name}", method.getSimpleName())
                .replace(
                        "{rest}",
                        parameters.stream().skip(1).map(name -> ", " + name).collect(Collectors.joining()))
                .replace(
                        "{null}",
                        switch (method.getReturnType().getKind()) {
                            case BOOLEAN -> "false";
                            case BYTE, SHORT, INT, LONG, FLOAT, DOUBLE -> "0";
                            default -> "null";
                        });
        for (int i = 0; i < parameters.size(); i++) {
            body = body.replace("{" + i + "}", parameters.get(i));
        }
        MethodSpec.Builder builder = MethodSpec.overriding(method).addCode("$L", body);
        if (isDefault) {
            builder.addModifiers(Modifier.DEFAULT);
        }
        if (processingEnv.getElementUtils().isDeprecated(method)) {
            builder.addAnnotation(Deprecated.class);
        }
        return builder.build();
    }

    private String signature(ExecutableElement method) {
        return method.getParameters().stream()
                .map(parameter -> processingEnv
                        .getTypeUtils()
                        .erasure(parameter.asType())
                        .toString()
                        .replaceAll("@\\S+ ", ""))
                .collect(Collectors.joining(",", method.getSimpleName() + "(", ")"));
    }

    private static List<ExecutableElement> methods(TypeElement type) {
        return ElementFilter.methodsIn(type.getEnclosedElements());
    }
}
