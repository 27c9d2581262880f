create table customers (id integer, name text, country varchar(2), joined date, is_active boolean);
create table orders (
  id bigint, customer_id integer, status varchar(20), amount numeric(12, 2), placed_at timestamp, tags text[]
);
create table payments (id integer, order_id bigint, method text, cents integer, rate double precision);
create table kinds (
  b boolean, i2 smallint, i4 integer, i8 bigint, n numeric(10, 2), wide numeric(30, 6), f4 real,
  f8 double precision, t text, v varchar(10), d date, ts timestamp, tz timestamptz, tm time, iv interval,
  u uuid, j json, ints integer[]
);

insert into customers values
  (1, 'Ada', 'GB', '2023-01-05', true), (2, 'Bo', 'SE', '2023-03-01', false),
  (3, 'Cy', 'GB', '2024-02-29', true), (4, 'Di', null, '2024-06-30', true);
insert into orders values
  (1, 1, 'paid', 10.50, '2024-01-01 10:00', array['gift']), (2, 1, 'open', 99.99, '2024-01-15 12:30', array['a', 'b']),
  (3, 2, 'paid', 5.00, '2024-02-01 00:00', array['b']), (4, 3, 'returned', 42.00, '2024-03-10 23:59', null);
insert into payments values
  (1, 1, 'card', 1050, 1.0), (2, 2, 'card', 5000, 1.1), (3, 2, 'cash', 4999, 0.9), (4, 4, 'card', 4200, 1.2);
