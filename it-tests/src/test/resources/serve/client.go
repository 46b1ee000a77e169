// Usage: go run client.go QUERY...
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/jackc/pgx/v5"
)

const listing = `SELECT table_name, string_agg(column_name, ',' ORDER BY ordinal_position)
	FROM information_schema.columns WHERE table_schema = $1 GROUP BY table_name`

func main() {
	connection, err := pgx.Connect(context.Background(), "")
	if err != nil {
		log.Fatal(err)
	}
	show[int32, int64](connection, os.Args[1], 2)
	show[string, float64](connection, os.Args[2], 2)
	show[string, string](connection, listing, "crm")
}

func show[A, B any](connection *pgx.Conn, query string, parameter any) {
	var first A
	var second B
	rows, _ := connection.Query(context.Background(), query, parameter)
	_, err := pgx.ForEachRow(rows, []any{&first, &second}, func() error {
		_, err := fmt.Printf("%v|%v\n", first, second)
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
}
