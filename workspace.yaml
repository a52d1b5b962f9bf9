load_from:
  - python_module:
      module_name: bench_pipeline.orchestration.definitions
      location_name: bench_pipeline
      working_directory: .
