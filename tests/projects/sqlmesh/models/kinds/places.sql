MODEL (name shop.places, kind SEED (path '../../seeds/places.csv'));
