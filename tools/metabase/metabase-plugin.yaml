info:
  name: Braid for PostgreSQL
  version: 0.3.0
  description: Metabase's PostgreSQL driver, through Braid.
dependencies:
  - class: io.braid.BraidDriver
    message: Put braid.jar in the plugins folder too.
driver:
  name: braid-postgres
  display-name: PostgreSQL through Braid
  parent: postgres
  lazy-load: true
  connection-properties:
    - host
    - merge:
        - port
        - default: 5432
    - dbname
    - user
    - password
    - ssl
    - merge:
        - additional-options
        - placeholder: braid.parallelism=4
init:
  - step: load-namespace
    namespace: metabase.driver.braid-postgres
  - step: register-jdbc-driver
    class: io.braid.BraidDriver
