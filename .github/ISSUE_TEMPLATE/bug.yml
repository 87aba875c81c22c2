name: Bug report
description: Weir gave a wrong answer, refused good input, or crashed
labels: [bug]
body:
  - type: markdown
    attributes:
      value: >
        **Paste no key, password, API token or real row.** Make up values that show the same fault.
  - type: textarea
    id: steps
    attributes:
      label: What did you run?
      description: The command or statement, with the smallest schema, contract or weir.yaml that shows it.
    validations: {required: true}
  - type: textarea
    id: result
    attributes:
      label: What happened, and what did you expect?
      description: The whole message and the exit status. From Spark, the WEIR_ error class and its stack trace.
    validations: {required: true}
  - type: textarea
    id: doctor
    attributes:
      label: The output of `weir --version` and `weir doctor --offline`
      description: It names your paths, sources and keys, with each key's fingerprint. Remove what is private.
      render: text
  - type: input
    id: platform
    attributes:
      label: Where does it run?
      description: The system and processor. For a write, also Spark, Delta, Java, Weir's jar and any managed service.
      placeholder: Debian 12 on x86-64, Spark 4.2.0, Delta 4.4.1, Java 17, weir-spark-4_2.13-0.1.0.jar
    validations: {required: true}
