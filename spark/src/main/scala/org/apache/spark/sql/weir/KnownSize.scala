package org.apache.spark.sql.weir

import org.apache.spark.util.KnownSizeEstimation

/** An object that tells Spark's memory store its size, which spares Spark a walk by reflection. */
trait KnownSize extends KnownSizeEstimation
