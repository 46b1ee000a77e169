package io.braid.codegen;

import static java.util.Objects.requireNonNull;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.JavaFile;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeSpec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.util.ElementFilter;

/** Writes the interfaces that {@link Forwarding} asks for. Their calls are direct, as a getter is too hot for reflection. */
@SupportedAnnotationTypes("io.braid.codegen.Forwarding")
public final class ForwardingProcessor extends AbstractProcessor {
    private static final ClassName FAILURE = ClassName.get(SQLException.class);
    // JDBC does not say which of its values may be null.
    static final ClassName NULL_UNMARKED = ClassName.get("org.jspecify.annotations", "NullUnmarked");

    @Override
    public SourceVersion getSupportedSourceVersion() {
        return SourceVersion.latestSupported();
    }

    @Override
    public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
        for (TypeElement base : ElementFilter.typesIn(round.getElementsAnnotatedWith(Forwarding.class))) {
            for (String name :
                    requireNonNull(base.getAnnotation(Forwarding.class)).value()) {
                TypeElement api = requireNonNull(processingEnv.getElementUtils().getTypeElement(name), name);
                try {
                    JavaFile.builder(ClassName.get(base).packageName(), forwarding(api, base))
                            .build()
                            .writeTo(processingEnv.getFiler());
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        }
        return false;
    }

    private TypeSpec forwarding(TypeElement api, TypeElement base) {
        return TypeSpec.interfaceBuilder("Forwarding" + api.getSimpleName())
                .addOriginatingElement(base)
                .addJavadoc("Passes the methods of {@link $T} to a delegate.", api)
                .addAnnotation(NULL_UNMARKED)
                .addModifiers(Modifier.PUBLIC)
                .addSuperinterface(api.asType())
                .addSuperinterface(base.asType())
                .addMethod(MethodSpec.methodBuilder("delegate")
                        .addAnnotation(Override.class)
                        .addModifiers(Modifier.PUBLIC, Modifier.ABSTRACT)
                        .returns(ClassName.get(api))
                        .addException(FAILURE)
                        .build())
                .addMethods(ElementFilter.methodsIn(api.getEnclosedElements()).stream()
                        .filter(method -> method.getThrownTypes().stream()
                                .map(ClassName::get)
                                .anyMatch(FAILURE::equals))
                        .map(this::forward)
                        .toList())
                .build();
    }

    private MethodSpec forward(ExecutableElement method) {
        CodeBlock arguments = method.getParameters().stream()
                .map(parameter -> CodeBlock.of("$L", parameter.getSimpleName()))
                .collect(CodeBlock.joining(", "));
        MethodSpec.Builder builder = MethodSpec.overriding(method)
                .addModifiers(Modifier.DEFAULT)
                .addStatement(
                        "$Ldelegate().$L($L)",
                        method.getReturnType().getKind() == TypeKind.VOID ? "" : "return ",
                        method.getSimpleName(),
                        arguments);
        if (processingEnv.getElementUtils().isDeprecated(method)) {
            builder.addAnnotation(Deprecated.class);
        }
        return builder.build();
    }
}
