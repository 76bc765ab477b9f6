# Tunes a fleet on a cluster. Each pod takes one shard, and writes its results to out/shard-N.
#
# It needs an image with hpasim on its PATH, and a volume that every pod can mount, holding the
# scenario with its manifests and traces. Keep `completions` equal to the N of --shard.
apiVersion: batch/v1
kind: Job
metadata:
  name: hpasim-tune
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  backoffLimit: 4
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: tune
          image: example/hpasim
          workingDir: /fleet
          # Status 1 says that nothing qualified for some workload, which a retry would not change.
          command:
            - sh
            - -c
            - >-
              hpasim tune scenario.yaml --each --shard "$JOB_COMPLETION_INDEX/4" --jobs 2
              --no-charts -o "out/shard-$JOB_COMPLETION_INDEX" || [ $? -eq 1 ]
          resources:
            requests: {cpu: "2", memory: 512Mi}
          volumeMounts:
            - {name: fleet, mountPath: /fleet}
      volumes:
        - name: fleet
          persistentVolumeClaim: {claimName: hpasim-fleet}
