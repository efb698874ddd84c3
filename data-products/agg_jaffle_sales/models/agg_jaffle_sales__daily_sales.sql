select
    ordered_on as day,
    count(*) as orders,
    cast(sum(amount) as decimal(12, 2)) as revenue
from {{ ref('completed_orders') }}
group by ordered_on
