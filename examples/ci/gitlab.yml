# Copy to .gitlab-ci.yml. requirements.txt must bring in ostraka.
stages: [timings, test, verdict]

variables:
  SHARDS: &shards 4

default:
  image: python:3.12

.install:
  before_script:
    - pip install -r requirements.txt

# The cache can change while shards start, so one job reads it for them all.
timings:
  stage: timings
  cache:
    key: ostraka-timings
    paths: [timings.xml]
    policy: pull
  script:
    - touch timings.xml
  artifacts:
    paths: [timings.xml]

test:
  extends: .install
  stage: test
  parallel: *shards
  script:
    - ostraka run --shard auto --balance --timings timings.xml
      --junit "reports/shard-$CI_NODE_INDEX.xml"
  artifacts:
    when: always
    paths: [reports]
    reports:
      junit: reports/*.xml

verdict:
  extends: .install
  stage: verdict
  when: always
  script:
    - ostraka merge reports "$SHARDS" --junit timings.xml --html report.html
  cache:
    key: ostraka-timings
    paths: [timings.xml]
    policy: push
  artifacts:
    when: always
    paths: [report.html]
