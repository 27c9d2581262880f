MODEL (
  name shop.rates,
  kind SEED (path '$root/seeds/rates.csv', csv_settings (delimiter = ';')),
  columns (rate DECIMAL(4, 2), kind TEXT, since DATE),
  grain kind
);
