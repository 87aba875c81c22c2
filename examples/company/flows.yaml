# What Fernway's applications and jobs declare that they read and write.
# The etl jobs have the names that their governed writes are reported under.
- {name: checkout, owner: checkout, inputs: [{table: shop.public.products}], outputs: [{topic: orders}, {topic: payments}]}
- {name: accounts, owner: accounts, inputs: [{table: shop.public.accounts}], outputs: [{topic: customers}]}
- {name: storefront, owner: growth, inputs: [{topic: stock-levels}], outputs: [{topic: page-views}]}
- {name: receipts, owner: checkout, inputs: [{topic: orders, fields: [email, total, lines]}]}
- name: fulfilment
  owner: logistics
  inputs: [{topic: orders, fields: [order_id, lines]}, {topic: returns}]
  outputs: [{topic: shipments}, {topic: stock-levels}]
- name: fraud-scoring
  kind: job
  type: flink
  owner: risk
  inputs: [{topic: payments, fields: [order_id, amount]}]
  outputs: [{topic: fraud-alerts, columns: [{from: order_id, to: order_id}, {from: amount, to: score}]}]
- name: etl/main.silver.orders
  kind: job
  type: spark
  owner: analytics
  inputs: [{table: main.bronze.orders, fields: [order_id, customer_id, email, total, currency]}]
  outputs:
    - table: main.silver.orders
      columns:
        - {from: order_id, to: order_id}
        - {from: customer_id, to: customer_id}
        - {from: email, to: email, protection: tokenized}
        - {from: total, to: total}
        - {from: currency, to: currency}
- name: etl/main.silver.customers
  kind: job
  type: spark
  owner: analytics
  inputs: [{table: main.bronze.customers, fields: [customer_id, full_name, email, country, phone]}]
  outputs:
    - table: main.silver.customers
      columns:
        - {from: customer_id, to: customer_id}
        - {from: full_name, to: full_name, protection: masked}
        - {from: email, to: email, protection: tokenized}
        - {from: country, to: country}
        - {from: phone, to: phone}
- name: etl/main.silver.payments
  kind: job
  type: spark
  owner: finance
  inputs: [{table: main.bronze.payments, fields: [amount, card_number]}]
  outputs:
    - table: main.silver.payments
      columns: [{from: amount, to: amount}, {from: card_number, to: card_number, protection: tokenized}]
- name: revenue
  kind: job
  type: dbt
  owner: finance
  inputs:
    - {table: main.silver.orders, fields: [total]}
    - {table: main.silver.customers, fields: [country]}
    - {table: main.silver.payments, fields: [amount]}
  outputs:
    - table: main.gold.daily_revenue
      columns: [{input: 0, from: total, to: revenue}, {input: 1, from: country, to: country}]
- name: newsletter
  kind: job
  type: dbt
  owner: growth
  inputs: [{table: main.bronze.orders, fields: [email]}]
  outputs: [{table: main.gold.mailing_list, columns: [{from: email, to: email}]}]
- {name: board-report, owner: finance, inputs: [{table: main.gold.daily_revenue}]}
