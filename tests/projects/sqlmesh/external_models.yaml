- name: raw.events
  description: What customers bought.
  columns:
    id: int
    customer_id: int
    kind: text
    amount: int
    happened_at: timestamp
- name: raw.customers
  columns:
    id: int
    name: text
    tier: text
    updated_at: timestamp
