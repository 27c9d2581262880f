# Each step runs its `sql` and writes its `edit`, and then applies or restates at the time `at`.
- name: backfill
  at: 2024-01-05 07:30:00
  sql: |
    create schema raw;
    create table raw.undeclared as select 'not in any YAML' as note;
    create table raw.events (id int, customer_id int, kind text, amount int, happened_at timestamp);
    insert into raw.events values
      (1, 1, 'food', 10, '2023-12-31 23:59:59.999999'), (2, 1, 'food', 20, '2024-01-01 00:00:00'),
      (3, 2, 'toys', 30, '2024-01-01 23:59:59.999999'), (4, 1, 'toys', 40, '2024-01-02 04:00:00'),
      (5, 3, 'rent', 5, '2024-01-03 12:00:00'), (6, 2, 'food', 60, '2024-01-04 18:00:00'),
      (7, 2, 'food', 70, '2024-01-05 06:30:00'), (8, 3, 'toys', 80, '2024-01-05 20:00:00');
    create table raw.customers (id int, name text, tier text, updated_at timestamp);
    insert into raw.customers values
      (1, 'Ann', 'gold', '2023-11-01'), (2, 'Bob', 'silver', '2023-12-01'), (3, 'Cy', 'silver', '2024-01-02');

- name: same day
  at: 2024-01-05 22:00:00
  sql: |
    insert into raw.events values (9, 1, 'food', 90, '2024-01-04 09:00:00'), (10, 1, 'toys', 11, '2024-01-01 09:00:00');

- name: missed days
  at: 2024-01-08 03:00:00
  sql: |
    insert into raw.events values (11, 4, 'food', 12, '2024-01-06 10:00:00'), (12, 1, 'toys', 13, '2024-01-07 11:00:00');
    update raw.customers set tier = 'gold', updated_at = '2024-01-06 08:00:00' where id = 2;
    update raw.customers set name = 'Anne' where id = 1;
    delete from raw.customers where id = 3;
    insert into raw.customers values (4, 'Di', 'bronze', '2024-01-06 09:00:00');

- name: restatement
  at: 2024-01-08 04:00:00
  restate: {model: shop.events, start: 2024-01-01, end: 2024-01-03}
  sql: |
    update raw.events set amount = amount + 1000;
    delete from raw.events where id = 4;

- name: next month
  at: 2024-02-01 06:00:00
  sql: |
    insert into raw.events values (13, 3, 'rent', 14, '2024-01-31 23:00:00');
    insert into raw.customers values (3, 'Cy', 'gold', '2024-01-07 12:00:00');

- name: new definition
  at: 2024-02-01 06:30:00
  edit: {file: models/kinds/number_days.sql, old: COUNT(*), new: COUNT(*) * 10}
