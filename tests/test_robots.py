"""Robot files as other people's robots need them."""

import re
from pathlib import Path

import numpy as np
import pytest
import yaml

from ensue.model.files import InputError
from ensue.model.robot import load_robot
from ensue.motion.collisions import CollisionScene

GUIDE = Path(__file__).parents[1] / "docs" / "your-robot.md"
XACRO = """
<robot name="mine" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:arg name="lift" default="0.1"/>
  <xacro:macro name="part" params="link parent joint type:=revolute axis:='0 1 0' z:=0.2">
    <link name="${link}"><collision><geometry><sphere radius="0.02"/></geometry></collision></link>
    <joint name="${joint}" type="${type}">
      <parent link="${parent}"/><child link="${link}"/><origin xyz="0 0 ${z}"/><axis xyz="${axis}"/>
      <limit lower="-3" upper="3" effort="50" velocity="2"/>
    </joint>
  </xacro:macro>
  <link name="base_footprint"/>
  <xacro:part link="torso" parent="base_footprint" joint="lift" type="prismatic" axis="0 0 1"
              z="$(arg lift)"/>
  <xacro:part link="a" parent="torso" joint="j1" type="continuous" axis="0 0 1"/>
  <xacro:part link="b" parent="a" joint="j2"/>
  <xacro:part link="forearm_link" parent="b" joint="j3"/>
  <xacro:part link="d" parent="forearm_link" joint="j4"/>
  <xacro:part link="wrist_2_link" parent="d" joint="j5"/>
  <xacro:part link="f" parent="wrist_2_link" joint="j6" axis="0 0 1"/>
  <xacro:part link="grasp_link" parent="f" joint="tip" type="fixed"/>
  <xacro:part link="knuckle" parent="f" joint="left_knuckle_joint" z="0.1"/>
</robot>
"""
SRDF = """<robot name="mine">
  <group name="manipulator"><chain base_link="torso" tip_link="f"/></group>
</robot>"""


@pytest.fixture
def guide_s_robot(tmp_path):
    """The file from the guide, on a made-up arm with a torso, an endless joint and a knuckle."""

    def load(description=XACRO, **changes):
        (tmp_path / "robot.urdf.xacro").write_text(description)
        (tmp_path / "robot.srdf").write_text(SRDF)
        content = yaml.safe_load(re.search(r"```yaml\n(.*?)```", GUIDE.read_text(), re.S)[1])
        content |= {"urdf": "robot.urdf.xacro", "srdf": "robot.srdf"} | changes
        (tmp_path / "robot.yaml").write_text(yaml.safe_dump(content))
        return load_robot(tmp_path / "robot.yaml")

    return load


def test_the_guide_s_file_is_whole_and_cautious(guide_s_robot):
    robot = guide_s_robot(xacro={"lift": "0.5"}, parked={"lift": 0.25})
    assert (robot.root, robot.joints) == ("base_footprint", ("j1", "j2", "j3", "j4", "j5", "j6"))
    assert CollisionScene(robot).pose(np.zeros(6))[2, 3] == pytest.approx(0.5 + 0.25 + 7 * 0.2)
    assert (robot.arm.speed, robot.arm.contact_speed, robot.gripper.force) == (0.25, 0.1, 20)
    assert robot.guard_camera.depth == "/camera/aligned_depth_to_color/image_raw"


def test_a_gripper_may_be_open_at_zero(guide_s_robot):
    gripper = guide_s_robot().gripper
    assert [gripper.gap_at(each) for each in (0.0, 0.79)] == pytest.approx([0.085, 0])
    assert gripper.position_for(gripper.gap_at(0.3)) == pytest.approx(0.3)


@pytest.mark.parametrize(
    ("changes", "says"),
    [
        ({"description": XACRO.replace("${z}", "${zz}")}, "cannot read .*zz"),
        ({"description": XACRO.replace("</robot>", '<link name="x"/></robot>')}, "one tree"),
        ({"description": XACRO.replace('velocity="2"', "")}, "j1 has no velocity limit"),
        ({"parked": {"lyft": 0.1}}, "did you mean 'lift'"),
        ({"topics": {"scan": "my scan"}}, r"topics\.scan: .*'my scan'"),
        ({"interlocks": {"a": {"topic": "b", "type": "Bool"}}}, r"interlocks\.a\.type"),
    ],
)
def test_a_fault_is_named(guide_s_robot, changes, says):
    with pytest.raises(InputError, match=says):
        guide_s_robot(**changes)
