# Ten rules (the primary key is two: required and unique) and two FF1 columns.
apiVersion: v3.1.0
kind: DataContract
id: bench.customers
version: 1.0.0
status: active
customProperties:
  - {property: onFail, value: quarantine}
schema:
  - name: customers
    properties:
      - {name: id, logicalType: integer, primaryKey: true}
      - {name: name, logicalType: string, required: true, logicalTypeOptions: {maxLength: 40}}
      - {name: email, logicalType: string, logicalTypeOptions: {pattern: '^[^@ ]+@[^@ ]+\.[a-z]+$'}}
      - name: ssn
        logicalType: string
        logicalTypeOptions: {pattern: '^\d{3}-\d{2}-\d{4}$'}
        customProperties: [{property: protect, value: {method: ff1, key: pii, alphabet: digits}}]
      - name: card
        logicalType: string
        logicalTypeOptions: {pattern: '^\d{16}$'}
        customProperties: [{property: protect, value: {method: ff1, key: pii, alphabet: digits}}]
      - {name: age, logicalType: integer, logicalTypeOptions: {minimum: 0, maximum: 130}}
      - name: country
        logicalType: string
        quality: [{metric: invalidValues, arguments: {validValues: [US, GB, DE, FR]}, mustBe: 0}]
      - {name: balance, logicalType: number}
      - {name: score, logicalType: number}
      - {name: updated, logicalType: timestamp}
