(ns metabase.driver.braid-postgres
  "Differs from its parent only in the driver class and the URL's prefix."
  (:require [metabase.driver :as driver]
            [metabase.driver.postgres]
            [metabase.driver.sql-jdbc.connection :as connection]))

(driver/register! :braid-postgres :parent :postgres)

(defmethod connection/connection-details->spec :braid-postgres
  [_ details]
  (assoc (connection/connection-details->spec :postgres details)
         :classname "io.braid.BraidDriver"
         :subprotocol "braid:postgresql"))
