{"kickdrift": 1, "kind": "gravity", "duration": 1, "method": "gauss-radau15", "bodies": "table.csv"}
