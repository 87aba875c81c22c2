-- dialect: postgresql
CREATE TABLE shop.orders (
    id bigint NOT NULL,
    note text,
    CONSTRAINT orders_pkey PRIMARY KEY (id)
);
COMMENT ON COLUMN shop.orders.note IS 'Free text';
