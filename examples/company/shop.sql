-- The shop's own database.
CREATE TABLE accounts (
  id bigint PRIMARY KEY, email text NOT NULL, first_name text, last_name text, date_of_birth date);
CREATE TABLE products (
  sku text PRIMARY KEY, title text NOT NULL, price numeric(12,2) NOT NULL CHECK (price >= 0));
CREATE TABLE orders (
  id bigint PRIMARY KEY, account_id bigint NOT NULL, total numeric(12,2) NOT NULL, fax text);
CREATE TABLE warehouses (code text PRIMARY KEY, city text NOT NULL, capacity integer);
CREATE TABLE reviews (id bigint PRIMARY KEY, sku text NOT NULL, stars smallint NOT NULL, body text);
COMMENT ON TABLE accounts IS 'Who can sign in to the shop';
COMMENT ON TABLE products IS 'What is for sale';
COMMENT ON TABLE orders IS 'The record of each order';
COMMENT ON TABLE warehouses IS 'Where parcels leave from';
COMMENT ON TABLE reviews IS 'What customers say of a product';
