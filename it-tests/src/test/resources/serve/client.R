# Usage: Rscript client.R QUERY...
library(RPostgreSQL)

connection <- dbConnect(PostgreSQL(), dbname = Sys.getenv("PGDATABASE"))
for (query in commandArgs(trailingOnly = TRUE)) {
  write.table(dbGetQuery(connection, query, 2L), sep = "|", quote = FALSE, row.names = FALSE, col.names = FALSE)
}
stopifnot("people" %in% dbListTables(connection))
cat("people|", paste(dbListFields(connection, c("crm", "people")), collapse = ","), "\n", sep = "")
