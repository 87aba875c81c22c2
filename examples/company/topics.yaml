# The Kafka topics of Fernway, a made-up shop for outdoor gear. `days` says how long ago each version
# came. A field is Avro's, with `since` for the version that added it.
orders:
  record: Order
  doc: An order, once it is placed
  owner: checkout
  tags: [domain:sales, tier:1]
  days: [64, 26, 12, 3]
  fields:
    - {name: order_id, type: long, doc: Unique across all shops}
    - {name: customer_id, type: long}
    - {name: email, type: string, doc: Where the receipt goes}
    - {name: status, type: {type: enum, name: Status, symbols: [PLACED, PAID, SHIPPED, CANCELLED]}}
    - {name: total, type: &money {type: bytes, logicalType: decimal, precision: 12, scale: 2}, doc: With tax and shipping}
    - name: lines
      type:
        type: array
        items:
          type: record
          name: Line
          fields:
            - {name: sku, type: string}
            - {name: quantity, type: int}
            - {name: price, type: *money, doc: Of one item}
    - &at {name: occurred_at, type: {type: long, logicalType: timestamp-micros}}
    - {name: currency, type: string, default: EUR, doc: ISO 4217, since: 2}
    - {name: coupon, type: &text ["null", string], default: null, since: 3}
    - {name: gift_wrap, type: boolean, default: false, since: 4}
customers:
  record: Customer
  doc: An account, after each change
  owner: accounts
  classification: restricted
  tags: [domain:customers, gdpr]
  days: [61, 19]
  fields:
    - {name: customer_id, type: long}
    - {name: full_name, type: string}
    - {name: email, type: string}
    - {name: country, type: string}
    - {name: phone, type: *text, default: null, since: 2}
payments:
  record: Payment
  doc: An attempt to charge a card
  owner: payments
  classification: restricted
  tags: [domain:finance, tier:1]
  days: [58, 22]
  fields:
    - {name: payment_id, type: string}
    - {name: order_id, type: long}
    - {name: amount, type: *money}
    - {name: card_number, type: string}
    - *at
    - {name: provider, type: string, default: adyen, since: 2}
shipments:
  record: Shipment
  doc: A parcel, at each scan by its carrier
  owner: logistics
  tags: [domain:logistics]
  days: [55, 17, 9]
  fields:
    - {name: order_id, type: long}
    - {name: carrier, type: string}
    - {name: street_address, type: string}
    - *at
    - {name: tracking_code, type: *text, default: null, since: 2}
    - {name: weight_grams, type: int, default: 0, since: 3}
page-views:
  record: PageView
  doc: A page of the shop was shown
  owner: growth
  tags: [domain:marketing]
  days: [28, 15, 6]
  fields:
    - {name: path, type: string}
    - {name: ip_address, type: string}
    - *at
    - {name: referrer, type: *text, default: null, since: 2}
    - {name: experiment, type: *text, default: null, since: 3}
stock-levels:
  record: StockLevel
  doc: What a warehouse holds of a product
  owner: logistics
  tags: [domain:logistics]
  days: [24, 12]
  fields: [{name: sku, type: string}, {name: on_hand, type: int}, {name: reserved, type: int, default: 0, since: 2}]
returns:
  record: Return
  doc: A customer sends something back
  tags: [domain:logistics]
  days: [9]
  fields: [{name: order_id, type: long}, {name: sku, type: string}, {name: reason, type: string}, *at]
fraud-alerts:
  record: FraudAlert
  doc: An order that needs a second look
  owner: risk
  tags: [domain:finance]
  days: [19]
  fields: [{name: order_id, type: long}, {name: score, type: double}, *at]
cart-events:
  record: CartEvent
  doc: From the shop's first checkout
  tags: [legacy]
  days: [300]
  fields: [{name: cartId, type: string}, {name: sku, type: string}]
