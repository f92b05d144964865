# For `serve deploy`. Every node needs justirec, and a key in JUSTIREC_API_KEY.
proxy_location: HeadOnly
http_options:
  # 0.0.0.0 lets other machines in.
  host: 127.0.0.1
  port: 8000
logging_config:
  enable_access_log: false
applications:
  - name: justirec
    import_path: justirec.service:app
    route_prefix: /
    args:
      run: s3://BUCKET/run
      # The most replicas of each model.
      workers: 4
      device: cpu
