/** Finds a folder's tables, and the rows and types in those that are text or workbooks. It knows nothing of what queries them. */
@NullMarked
package io.braid.driver.files;

import org.jspecify.annotations.NullMarked;
