"""Makes the tables in verifier/target/data from packages. docs/tables.md describes them."""
