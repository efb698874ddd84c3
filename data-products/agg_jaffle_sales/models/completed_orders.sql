-- A helper: it has no table file, so it stays in the private schema and no other product may ref() it.
-- As a view it would stand on the orders port, and block a change of type there.
{{ config(materialized='table') }}

select customer_id, amount, cast(ordered_at as date) as ordered_on
from {{ source('sa_jaffle_orders', 'orders') }}
where status = 'completed'
