select
    customers.customer_id,
    customers.city,
    count(orders.amount) as orders,
    cast(coalesce(sum(orders.amount), 0) as decimal(12, 2)) as revenue,
    max(orders.ordered_on) as last_ordered_on
from {{ source('sa_jaffle_customers', 'customers') }} as customers
left join {{ ref('completed_orders') }} as orders on orders.customer_id = customers.customer_id
where coalesce(customers.email, '') not like '%@staff.example.com'
group by customers.customer_id, customers.city
