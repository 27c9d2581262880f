name: shop
version: "1.0.0"
profile: shop
models:
  shop:
    +databricks_tags: {owner: finance}
