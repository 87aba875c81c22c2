# These join weir.yaml last, as a company's policies do, so what is released does not meet them all.
policies:
  - name: topics
    platforms: [kafka]
    naming: {subjects: '[a-z0-9.-]+-(key|value)', fields: snake_case}
    require: {owner: true, tags: ['domain:*']}
  - name: personal data
    subjects: [main.silver.*, main.gold.*]
    pii: {protected: true}
    severity: warning
  - name: money
    subjects: [payments-*, customers-*]
    approval:
      - {stage: owner, approvers: [team-lead]}
      - {stage: privacy, approvers: [privacy-officer]}
exemptions:
  - rule: field_naming
    subject: cart-events-value
    reason: The topic is being retired.
    expires: '2099-12-31'
