package io.braid.driver.scan;

import io.braid.driver.buffer.Page;
import io.braid.driver.spi.Decoder;
import io.braid.driver.spi.RowFormat;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Rows from pages; each page is a batch. */
public final class PagedRows implements SourceRows {
    private final Pages pages;
    private final RowFormat format;
    private final Connection user;
    private final Decoder decoder;
    private final ResultSet row;
    private Page page = Page.EMPTY;
    private int index;

    /** Gives pages, and then null. */
    public interface Pages {
        @Nullable
        Page next() throws SQLException;
    }

    public PagedRows(Pages pages, RowFormat format, Connection user) throws SQLException {
        this.pages = pages;
        this.format = format;
        this.user = user;
        this.decoder = format.decoder(user);
        this.row = decoder.row();
    }

    @Override
    public int nextBatch() throws SQLException {
        page = Objects.requireNonNullElse(pages.next(), Page.EMPTY);
        return page.rows();
    }

    @Override
    public Paged paged() {
        return new Paged(page, decoder);
    }

    @Override
    public void seek(int index) throws SQLException {
        this.index = index;
        decoder.show(page.data(), page.rowStart(index));
    }

    @Override
    public ResultSet row() {
        return row;
    }

    @Override
    public PinnedRow pin() throws SQLException {
        Decoder own = format.decoder(user);
        own.show(page.data(), page.rowStart(index));
        return column -> own.row();
    }
}
