formatVersion: 1
approvers:
- name: reviewer
  email: reviewer@example.org
  key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIMjw3HQEU4fDGbWYNIQzOMkOkAY4i09yX5AJUjaNBIQC
    reviewer
policies:
- name: orders
  subjects:
  - orders-*
  - t
  require:
    owner: true
  approval:
  - stage: owner
  retention:
    keepVersions: 1
exemptions:
- rule: retention_due
  subject: orders-value
  reason: Kept for an audit
severities:
  mode_changed: error
