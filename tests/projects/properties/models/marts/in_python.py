def model(dbt, session):
    # dbt.ref("commented_out")
    dbt.config(tags=["python"], packages=["numpy"])
    limit = dbt.config.get("row_limit", 10)
    name = f"{dbt.ref('days')}"
    return dbt.ref("customers", v=1).limit(limit).join(dbt.source("raw", "payments"), name)
