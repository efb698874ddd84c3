with tiers as (
    select *, lead(from_revenue) over (order by from_revenue) as until_revenue
    from {{ source('ca_jaffle_loyalty_private', 'tiers') }}
)

select sales.customer_id, sales.city, sales.revenue, tiers.tier, tiers.discount_percent
from {{ source('agg_jaffle_sales', 'customer_sales') }} as sales
left join tiers
    on sales.revenue >= tiers.from_revenue
    and (sales.revenue < tiers.until_revenue or tiers.until_revenue is null)
