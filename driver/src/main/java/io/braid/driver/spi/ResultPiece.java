package io.braid.driver.spi;

import io.braid.driver.support.Call;
import java.sql.ResultSet;

/** A part of one result. Opening it starts its download, which goes on in the background. */
public record ResultPiece(long bytes, Call<ResultSet> opener) {}
