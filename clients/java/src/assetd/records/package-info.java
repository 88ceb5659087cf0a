/**
 * Generates Java records from JSON Schemas. Start at {@link assetd.records.Generate}.
 *
 * <p>{@code Schemas} reads files into nodes, {@code Shapes} works out which nodes may apply to a value together,
 * {@code Types} picks a Java type for each such shape, and {@code SourceWriter} prints those.
 */
package assetd.records;
