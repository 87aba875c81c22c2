apiVersion: v3.1.0
kind: DataContract
id: main.silver.orders
version: 1.2.0
status: active
customProperties:
  - {property: onFail, value: quarantine}
  - {property: maxFailedPercent, value: 5}
schema:
  - name: orders
    properties:
      - {name: order_id, logicalType: integer, required: true, primaryKey: true}
      - {name: customer_id, logicalType: integer, required: true}
      - name: email
        logicalType: string
        logicalTypeOptions: {format: email}
        customProperties:
          - {property: protect, value: {method: siv, key: email}}
      - {name: total, logicalType: number, logicalTypeOptions: {minimum: 0}}
      - {name: currency, logicalType: string, logicalTypeOptions: {pattern: '^[A-Z]{3}$'}}
