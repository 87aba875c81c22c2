apiVersion: v3.1.0
kind: DataContract
id: main.silver.customers
version: 1.0.0
status: active
customProperties:
  - {property: onFail, value: quarantine}
schema:
  - name: customers
    properties:
      - {name: id, logicalType: integer, required: true, primaryKey: true}
      - name: name
        logicalType: string
        customProperties:
          - {property: protect, value: {method: mask, keepFirst: 2}}
      - name: email
        logicalType: string
        logicalTypeOptions: {format: email}
        customProperties:
          - {property: protect, value: {method: siv, key: email}}
      - name: ssn
        logicalType: string
        required: true
        logicalTypeOptions: {pattern: '^\d{3}-\d{2}-\d{4}$'}
        classification: restricted
        customProperties:
          - {property: protect, value: {method: ff1, key: pii, alphabet: digits}}
      - name: age
        logicalType: integer
        logicalTypeOptions: {minimum: 0, maximum: 130}
      - {name: country, logicalType: string}
