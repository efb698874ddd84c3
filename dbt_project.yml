name: jaffle_shop
profile: jaffle_shop

flags:
  send_anonymous_usage_stats: false

# `dpb generate` keeps the products' folders in these lists.
model-paths:
  - data-products/agg_jaffle_sales/models
  - data-products/ca_jaffle_loyalty/models
test-paths:
  - data-products/agg_jaffle_sales/tests
  - data-products/ca_jaffle_loyalty/tests
