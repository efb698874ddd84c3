{#- datapatchbay.sql decides the schema of each node. For rules of your own, see the comments there. -#}
{% macro generate_schema_name(custom_schema_name, node) -%}
    {{ dpb_schema_name(custom_schema_name, node) }}
{%- endmacro %}
