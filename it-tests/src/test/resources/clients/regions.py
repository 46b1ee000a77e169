"""Reads a query into pandas, as docs/python-and-r.md does. Arguments: the class path, the URL and the query."""
import sys

import jpype
import jpype.dbapi2
import pandas

class_path, url, query = sys.argv[1:]
jpype.startJVM(classpath=class_path.split(":"))
with jpype.dbapi2.connect(url) as connection:
    frame = pandas.read_sql(query, connection)
print(frame.to_csv(index=False, header=False, sep="|"), end="")
print(frame.dtypes["n"])
