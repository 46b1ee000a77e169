package io.braid.serve.wire;

import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * A column of a result, as the server describes it.
 *
 * @param table the OID of the table that it comes from, or 0
 * @param attribute its number there
 * @param size that of its type, or 65,535 if it varies
 */
public record ColumnDescription(
        String name, int table, int attribute, int type, int size, int modifier, boolean isBinary) {
    public static List<ColumnDescription> read(Message description) throws ProtocolException {
        Fields fields = description.fields();
        List<ColumnDescription> columns = new ArrayList<>();
        for (int left = fields.int16(); left > 0; left--) {
            columns.add(new ColumnDescription(
                    fields.string(),
                    fields.int32(),
                    fields.int16(),
                    fields.int32(),
                    fields.int16(),
                    fields.int32(),
                    fields.int16() == Bind.BINARY));
        }
        return columns;
    }

    public static Message message(List<ColumnDescription> columns) {
        Message.Builder message = Message.of(FromServer.ROW_DESCRIPTION).int16(columns.size());
        for (ColumnDescription column : columns) {
            message.string(column.name)
                    .int32(column.table)
                    .int16(column.attribute)
                    .int32(column.type)
                    .int16(column.size)
                    .int32(column.modifier)
                    .int16(column.isBinary ? Bind.BINARY : 0);
        }
        return message.build();
    }

    /** The columns in the formats that a request asks for. */
    public static List<ColumnDescription> formatted(List<ColumnDescription> columns, IntPredicate isBinary) {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> columns.get(i).in(isBinary.test(i)))
                .toList();
    }

    private ColumnDescription in(boolean binary) {
        return new ColumnDescription(name, table, attribute, type, size, modifier, binary);
    }
}
