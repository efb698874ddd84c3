from .dag import airflow_dag, airflow_monitor

__all__ = ["airflow_dag", "airflow_monitor"]
