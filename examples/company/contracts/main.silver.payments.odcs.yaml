apiVersion: v3.1.0
kind: DataContract
id: main.silver.payments
version: 1.0.0
status: active
customProperties:
  - {property: onFail, value: quarantine}
schema:
  - name: payments
    properties:
      - {name: payment_id, logicalType: string, required: true, primaryKey: true}
      - {name: order_id, logicalType: integer, required: true}
      - {name: amount, logicalType: number, logicalTypeOptions: {minimum: 0}}
      - name: card_number
        logicalType: string
        customProperties:
          - {property: protect, value: {method: ff1, key: cards, alphabet: digits, keepLast: 4}}
