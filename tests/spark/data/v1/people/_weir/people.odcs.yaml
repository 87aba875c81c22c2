apiVersion: v3.1.0
kind: DataContract
id: people
version: 1.0.0
status: active
customProperties:
  - {property: onFail, value: quarantine}
schema:
  - name: people
    properties:
      - {name: id, logicalType: integer, primaryKey: true}
      - name: ssn
        customProperties: [{property: protect, value: {method: ff1, key: pii, alphabet: digits}}]
      - name: name
        customProperties: [{property: protect, value: {method: siv, key: text}}]
      - name: mail
        customProperties: [{property: protect, value: {method: hmac, key: digest}}]
      - name: city
        customProperties: [{property: protect, value: {method: mask, keepFirst: 1}}]
      - name: phones
        logicalType: array
        items:
          logicalType: string
          customProperties: [{property: protect, value: {method: ff1, key: pii}}]
      - {name: age, logicalType: integer, logicalTypeOptions: {minimum: 0}}
