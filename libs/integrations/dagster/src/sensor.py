"""Starts a product once every port that it reads has been updated."""

import json

import dagster as dg


def ports_sensor(job: str, ports: list[str]) -> dg.SensorDefinition:
    @dg.sensor(name=f"{job}__sensor", job_name=job)
    def sensor(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        seen, newest = json.loads(context.cursor or "{}"), {}
        for port in ports:
            records = context.instance.fetch_materializations(dg.AssetKey(port), limit=1).records
            if records and records[0].storage_id != seen.get(port):
                newest[port] = records[0].storage_id
        if waiting := [port for port in ports if port not in newest]:
            return dg.SkipReason(f"Waiting for an update of {', '.join(waiting)}")
        context.update_cursor(json.dumps(newest))
        return dg.RunRequest(run_key=json.dumps(newest))

    return sensor
