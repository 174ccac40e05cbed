// Measures and draws shapes through C++ virtual functions.
#include <algorithm>
#include <cstdio>
#include <memory>
#include <numbers>
#include <vector>

namespace {

struct Point {
  double x, y;
};

class Shape {
public:
  virtual ~Shape() = default;
  virtual const char *name() const = 0;
  virtual double area() const = 0;
  virtual bool contains(Point point) const = 0;
};

class Circle : public Shape {
public:
  Circle(Point center, double radius) : center_(center), radius_(radius) {}

  const char *name() const override { return "circle"; }
  double area() const override { return std::numbers::pi * radius_ * radius_; }
  bool contains(Point point) const override {
    double dx = point.x - center_.x;
    double dy = point.y - center_.y;
    return dx * dx + dy * dy <= radius_ * radius_;
  }

private:
  Point center_;
  double radius_;
};

class Annulus final : public Circle {
public:
  Annulus(Point center, double outer, double inner)
      : Circle(center, outer), hole_(center, inner) {}

  const char *name() const override { return "annulus"; }
  double area() const override { return Circle::area() - hole_.area(); }
  bool contains(Point point) const override {
    return Circle::contains(point) && !hole_.contains(point);
  }

private:
  Circle hole_;
};

class Rectangle final : public Shape {
public:
  Rectangle(Point low, Point high) : low_(low), high_(high) {}

  const char *name() const override { return "rectangle"; }
  double area() const override {
    return (high_.x - low_.x) * (high_.y - low_.y);
  }
  bool contains(Point point) const override {
    return low_.x <= point.x && point.x < high_.x && low_.y <= point.y &&
           point.y < high_.y;
  }

private:
  Point low_, high_;
};

using Scene = std::vector<std::unique_ptr<Shape>>;

// Each cell shows the initial of the first shape that covers it.
void draw(const Scene &scene, int columns, int rows) {
  for (int row = 0; row < rows; row++) {
    for (int column = 0; column < columns; column++) {
      // Characters are about twice as tall as they are wide.
      Point point{(column + 0.5) / 2, row + 0.5};
      auto found =
          std::find_if(scene.begin(), scene.end(), [point](const auto &shape) {
            return shape->contains(point);
          });
      std::putchar(found == scene.end() ? '.' : (*found)->name()[0]);
    }
    std::putchar('\n');
  }
}

} // namespace

int main(void) {
  Scene scene;
  scene.push_back(std::make_unique<Circle>(Point{4, 4}, 3.0));
  scene.push_back(std::make_unique<Annulus>(Point{19, 5}, 4.5, 2.5));
  scene.push_back(std::make_unique<Rectangle>(Point{5, 5}, Point{13, 9}));
  for (const auto &shape : scene)
    std::printf("%s: area %.2f\n", shape->name(), shape->area());
  draw(scene, 50, 10);
  return 0;
}
