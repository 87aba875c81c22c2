apiVersion: v3.1.0
kind: DataContract
id: main.silver.customers
version: 2.0.1
status: active
customProperties:
  - {property: onFail, value: quarantine}
schema:
  - name: customers
    properties:
      - {name: customer_id, logicalType: integer, required: true, primaryKey: true}
      - name: full_name
        logicalType: string
        customProperties:
          - {property: protect, value: {method: mask, keepFirst: 2}}
      - name: email
        logicalType: string
        required: true
        logicalTypeOptions: {format: email}
        customProperties:
          - {property: protect, value: {method: siv, key: email}}
      - {name: country, logicalType: string, logicalTypeOptions: {pattern: '^[A-Z]{2}$'}}
      - {name: phone, logicalType: string}
