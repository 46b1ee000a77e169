package io.braid.rewriter.federation.model;

/**
 * How one engine holds a type. The templates have <code>{0}</code> for a value.
 *
 * @param name the type to cast to
 * @param reader selects a value so that the driver gets all of it
 * @param comparable the form in which the engine compares and sorts values as the statement means
 */
public record TypeMapping(String name, String reader, String comparable) {
    public static final String AS_IT_IS = "{0}";

    public String comparable(String value) {
        return comparable.replace(AS_IT_IS, value);
    }

    public boolean comparesAsItIs() {
        return comparable.equals(AS_IT_IS);
    }
}
