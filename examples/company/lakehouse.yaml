# The tables of the mock of Unity Catalog. `topic` is the one that a table follows.
main.bronze.orders:
  topic: orders
  comment: Orders as they arrive
  fields: >-
    order_id BIGINT NOT NULL, customer_id BIGINT NOT NULL, email STRING NOT NULL, status STRING NOT NULL,
    total DECIMAL(12,2) NOT NULL,
    lines ARRAY<STRUCT<sku: STRING NOT NULL, quantity: INT NOT NULL, price: DECIMAL(12,2) NOT NULL>> NOT NULL,
    occurred_at TIMESTAMP NOT NULL, currency STRING NOT NULL, coupon STRING
main.bronze.customers:
  topic: customers
  comment: Every change to an account
  fields: customer_id BIGINT NOT NULL, full_name STRING NOT NULL, email STRING NOT NULL, country STRING NOT NULL, phone STRING
main.bronze.payments:
  topic: payments
  comment: Payments as they arrive
  fields: >-
    payment_id STRING NOT NULL, order_id BIGINT NOT NULL, amount DECIMAL(12,2) NOT NULL,
    card_number STRING NOT NULL, occurred_at TIMESTAMP NOT NULL, provider STRING NOT NULL
main.silver.orders:
  comment: One row for each order
  owner: analytics
  tags: {domain: sales}
  fields: order_id BIGINT NOT NULL, customer_id BIGINT, email STRING, total DOUBLE, currency STRING
main.silver.customers:
  comment: One row for each customer, with personal data tokenized
  owner: analytics
  tags: {domain: customers}
  fields: customer_id BIGINT NOT NULL, full_name STRING, email STRING, country STRING, phone STRING
main.silver.payments:
  comment: Settled payments
  owner: finance
  tags: {domain: finance}
  fields: payment_id STRING NOT NULL, order_id BIGINT, amount DOUBLE, card_number STRING
main.gold.daily_revenue:
  comment: Revenue by day and country
  owner: finance
  tags: {domain: finance}
  fields: day DATE NOT NULL, country STRING, revenue DECIMAL(18,2), orders BIGINT
main.gold.mailing_list:
  comment: Who gets the newsletter
  owner: growth
  tags: {domain: marketing}
  fields: email STRING, last_order DATE, segment STRING
# These are left for the import wizard.
marketing.campaigns.sends:
  comment: One row for each message
  fields: campaign_id BIGINT, email STRING, sent_at TIMESTAMP
marketing.campaigns.clicks:
  fields: campaign_id BIGINT, url STRING, clicked_at TIMESTAMP
marketing.ads.spend:
  fields: day DATE, channel STRING, cost DECIMAL(12,2)
