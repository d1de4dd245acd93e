% Fits Hooke's law to the measurements, which are made up. It writes a figure and a result for a LaTeX report to include.
data = dlmread("baton-inputs/measurements.csv", ",", 1, 0);
force = 9.81 * data(:, 1);
extension = data(:, 2);
stiffness = extension \ force;

figure("visible", "off");
plot(extension, force, "o", extension, stiffness * extension, "-");
xlabel("Extension (m)");
ylabel("Force (N)");
title(sprintf("k = %.1f N/m", stiffness));
print("-dpdfcairo", "-S400,300", "figure.pdf");

result = fopen("stiffness.tex", "w");
fprintf(result, "%.1f", stiffness);
fclose(result);
