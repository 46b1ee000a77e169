"""Usage: client.py LIBRARY QUERY..."""
import asyncio
import importlib
import os
import sys

LISTING = """SELECT table_name, string_agg(column_name, ',' ORDER BY ordinal_position)
             FROM information_schema.columns WHERE table_schema = 'crm' GROUP BY table_name"""

library = importlib.import_module(sys.argv[1])
queries = sys.argv[2:]


def show(rows):
    for row in rows:
        print(*row, sep="|")


def with_percent(query):
    return query.replace("%", "%%").replace("$1", "%s")


def psycopg():
    with library.connect() as connection:
        show(connection.execute(with_percent(queries[0]), [2], binary=True))
        with connection.cursor("named") as cursor:
            show(cursor.execute(with_percent(queries[1]), [2]))
        show(connection.execute(LISTING))


def psycopg2():
    with library.connect("") as connection:
        for name, query in enumerate(queries + [LISTING]):
            with connection.cursor(f"named{name}" if query != LISTING else None) as cursor:
                cursor.execute(with_percent(query), [2] * query.count("$1"))
                show(cursor)


def asyncpg():
    async def run():
        connection = await library.connect()
        show(await connection.fetch(queries[0], 2))
        async with connection.transaction():
            show([row async for row in connection.cursor(queries[1], 2, prefetch=1)])
        show(await connection.fetch(LISTING))
        await connection.close()

    asyncio.run(run())


def sqlalchemy():
    import pandas

    engine = library.create_engine("postgresql://")
    for query in queries:
        frame = pandas.read_sql(library.text(query.replace("$1", ":n")), engine, params={"n": 2})
        show(frame.itertuples(index=False))
    inspector = library.inspect(engine)
    assert "crm" in inspector.get_schema_names()
    for name in inspector.get_table_names("crm"):
        table = library.Table(name, library.MetaData(), schema="crm", autoload_with=engine)
        show([(name, ",".join(table.columns.keys()))])


def pyodbc():
    login = "Driver={{PostgreSQL Unicode}};Server={PGHOST};Port={PGPORT};Database={PGDATABASE};Uid={PGUSER};Pwd={PGPASSWORD}"
    cursor = library.connect(login.format(**os.environ)).cursor()
    for query in queries:
        show(cursor.execute(query.replace("$1", "?"), 2))
    for table in cursor.tables(schema="crm").fetchall():
        columns = cursor.columns(table=table.table_name, schema="crm")
        show([(table.table_name, ",".join(column.column_name for column in columns))])


globals()[sys.argv[1]]()
