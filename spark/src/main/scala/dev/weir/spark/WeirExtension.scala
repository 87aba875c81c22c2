package dev.weir.spark

import org.apache.spark.sql.SparkSessionExtensions

/** Governs writes to Delta tables that name a contract. It goes in `spark.sql.extensions`. */
final class WeirExtension extends (SparkSessionExtensions => Unit) {
  override def apply(extensions: SparkSessionExtensions): Unit = {
    Versions.checkRunning()
    Hooks.inject(extensions)
  }
}
